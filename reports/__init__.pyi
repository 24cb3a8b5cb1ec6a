from .figures import write_figure as write_figure
from .overlay import write_overlay as write_overlay
from .page import write_page as write_page
from .terminal.show import show as show
