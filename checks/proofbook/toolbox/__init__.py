from proofbook.toolbox.base import book
from proofbook.toolbox import tails
from proofbook.toolbox import convexity
from proofbook.toolbox import samples, bounded
from proofbook.toolbox import divergences, pac_bayes
