"""From files to series: cells, then the layout, then labelled values on a calendar."""
