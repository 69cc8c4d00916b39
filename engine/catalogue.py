"""Everything that a project may use. Importing this loads no compiled code."""

from ..model.catalogue import Catalogue

CATALOGUE = Catalogue([])
