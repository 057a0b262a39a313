from shops.models.access import ApiToken as ApiToken
from shops.models.access import Invitation as Invitation
from shops.models.delivery import DeliveryRule as DeliveryRule
from shops.models.payout import PayoutAccount as PayoutAccount
from shops.models.shops import Membership as Membership
from shops.models.shops import Shop as Shop
from shops.models.shops import mean_rating as mean_rating
