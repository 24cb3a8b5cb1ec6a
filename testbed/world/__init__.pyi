from .filming import FilmedScene as FilmedScene
from .filming import open_scene as open_scene
from .scene import Scene as Scene
