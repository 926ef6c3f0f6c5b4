#!/usr/bin/env bash
# Remake every file in results/ from data/. README.md lists what this needs.
set -euo pipefail
cd "$(dirname "$0")"
Rscript demand.R observed data/erratic.csv results/erratic.observed.csv
for fit in exponential exponentiated shared; do
  Rscript demand.R $fit data/orderly.csv results/orderly.$fit.csv
done
Rscript sharing.R
Rscript packages.R
for case in counts counts_slope counts_plain times successes binary; do
  Rscript combined.R $case glmm
  Rscript combined.R $case combined
done
Rscript published.R 20000
