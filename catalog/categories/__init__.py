"""The store's category tree, grown from the paths that shops write and edited by the operator."""

from catalog.categories.mapping import category_ids as category_ids
from catalog.categories.names import SEPARATOR as SEPARATOR
from catalog.categories.tree import Branch as Branch
from catalog.categories.tree import Tree as Tree
from catalog.categories.tree import category_tree as category_tree
