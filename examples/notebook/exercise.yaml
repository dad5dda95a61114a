reference: weather.ipynb
cases:
  - call: mean([12, 15])
  - call: mean([-3, 4, 20])
  - call: spread([12, 15])
  - call: spread([4, -3, 20])
