reference: account.py
cases:
  - name: paying in and out
    session: |
      >>> account = Account("Savings")
      >>> account.pay_in(50)
      >>> account.take_out(20)
      >>> account.take_out(31)
      >>> account.take_out(30)
      >>> account
