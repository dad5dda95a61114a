import matplotlib.pyplot as plt


def plot_total(sales):
    """Plot the running total of the sales, under the title "Total sales"."""
    # BEGIN SOLUTION
    totals, total = [], 0
    for amount in sales:
        total += amount
        totals.append(total)
    plt.plot(totals)
    plt.title("Total sales")
    plt.show()
    # END SOLUTION
