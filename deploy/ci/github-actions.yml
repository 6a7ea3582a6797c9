# Fails when a new driver breaks one of your kernels. The runner is a machine with a GPU and with
# clmatrix installed; its database, in the runner's data folder, holds the versions before.
name: OpenCL drivers
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
jobs:
  kernels:
    runs-on: [self-hosted, linux]
    steps:
      - uses: actions/checkout@v4
      - run: clmatrix run --cases tests/kernels --with-builtin --fail-on regression
        env:
          CLMATRIX_SERVER: ${{ vars.CLMATRIX_SERVER }}
          CLMATRIX_TOKEN: ${{ secrets.CLMATRIX_TOKEN }}
      - if: always()
        run: clmatrix export --format html --out clmatrix.html
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: matrix
          path: clmatrix.html
