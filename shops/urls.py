from django.urls import include, path

from shops.views import delivery, holiday, home, payout, profile, team, tokens

_settings = [
    path("", home.settings, name="seller-settings"),
    path("profile/", profile.profile, name="seller-profile"),
    path("delivery/", delivery.rules, name="seller-delivery"),
    path("delivery/new/", delivery.rule, name="seller-delivery-rule"),
    path("delivery/<int:rule_id>/", delivery.rule, name="seller-delivery-rule"),
    path("holiday/", holiday.holiday, name="seller-holiday"),
    path("team/", team.team, name="seller-team"),
    path("team/<int:member_id>/role/", team.role, name="seller-member-role"),
    path("team/<int:member_id>/remove/", team.remove, name="seller-member-remove"),
    path("team/invitations/<int:invitation_id>/withdraw/", team.withdraw, name="seller-withdraw"),
    path("payout/", payout.payout, name="seller-payout"),
    path("payout/change/", payout.change, name="seller-payout-change"),
    path("tokens/", tokens.tokens, name="seller-tokens"),
    path("tokens/<int:token_id>/revoke/", tokens.revoke, name="seller-token-revoke"),
]

urlpatterns = [
    path("seller/", home.seller_home, name="seller"),
    path("seller/<shop:slug>/settings/", include(_settings)),
    path("invitations/<str:secret>/", team.invitation, name="invitation"),
]
