"""The workbook that holds the toolbox."""

from proofbook.workbook.authoring.book import Workbook

book = Workbook(
    "toolbox",
    title="The toolbox",
    about="Standard inequalities of probability, derived from the kernel's rules for any workbook to use.",
)
