# From the checkout: `conda env create -f environment.yml`, and then `conda activate hiddenroles`.
name: hiddenroles
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - panel
  - param
  - bokeh
  - pandas
  - pyarrow
  - qrcode
  - pytest
  - pip
  - pip:
      - tornado>=6.6 # conda-forge has 6.5, which refuses any host name but localhost.
      - -e .[test]
