from .anchored import AnchoredSettings as AnchoredSettings
from .anchored import AnchoredTracker as AnchoredTracker
from .errors import InputError as InputError
from .paper import Oracle as Oracle
from .paper import OracleSettings as OracleSettings
from .paper import RbfSettings as RbfSettings
from .paper import RbfTracker as RbfTracker
from .tracker import Estimate as Estimate
