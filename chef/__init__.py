from chef.api import load, run
from chef.errors import ChefError, ChefWarning
from chef.runtime.runner import Runtime
