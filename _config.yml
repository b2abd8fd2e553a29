# The one configuration. Each edition's title and chapters are in _toc.yml.
title: "" # of the landing page; if empty, it has the editions' titles

# Shown on the pages and in the PDF.
author: "" # your name, or your department's
logo: "" # an image in this folder, such as logo.png
copyright: "" # what follows ©, such as a year and a name

# Whose solutions to publish: all (the default), none, or a list of chapters.
# solutions: [bandit, three-arms]

execute:
  timeout: 300 # seconds that one cell may run

html:
  baseurl: "" # the address of the published book, if it has one

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath, linkify, substitution, tasklist]

sphinx:
  local_extensions:
    # Makes `jupyter-book build .` do what `rlbook build` does.
    rlbook.publish.jupyter_book: code
