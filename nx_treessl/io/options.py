from ..tables.options import Options as Options
