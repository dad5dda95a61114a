reference: sales.py
requires: [matplotlib>=3.5]
setup: import matplotlib.pyplot as plt
cases:
  - name: running total of $sales
    call: plt.close("all"); plot_total($sales); list(plt.gca().lines[0].get_ydata())
    each: {sales: ["[3, 1, 4]", "[5]"]}
  - name: title
    call: plt.close("all"); plot_total([1, 2]); plt.gca().get_title()
