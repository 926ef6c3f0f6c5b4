// The hazard form with a integrated out. People of one study who answered the same prices and stopped
// at the same one share a pattern. Its log probability is a smooth function of the mean of a, which
// is worked out at a few means and carried to each person as a polynomial.

/**
 * Minus the log probability of buying on at each of a pattern's prices, at each value of a.
 *
 * @param asked Which of its study's prices each pattern answered.
 * @param last_pattern, last_price Where each study's rows end, after a leading 0.
 */
matrix cumulative_hazards(vector log_odds, row_vector a, data matrix asked, data array[] int last_pattern,
    data array[] int last_price) {
  matrix[rows(log_odds), cols(a)] steps = log1p(exp(log_odds) * exp(a));
  matrix[rows(asked), cols(a)] sums = rep_matrix(0, rows(asked), cols(a));
  for (k in 2:size(last_pattern)) {
    int first = last_pattern[k - 1] + 1;
    if (first <= last_pattern[k]) {
      sums[first:last_pattern[k], :]
          = asked[first:last_pattern[k], 1:(last_price[k] - last_price[k - 1])]
          * steps[(last_price[k - 1] + 1):last_price[k], :];
    }
  }
  return sums;
}

/**
 * Each pattern's log probability where a is normal with mean `variance * tilt`, by the trapezoid rule.
 * Written in the tilt, the normal density splits into a factor per pattern and a factor per mean.
 *
 * @param least No more than any variance. Splitting about it keeps both factors from overflowing.
 * @param stop_log_odds, stopped The log odds, without a, at the pattern's first zero; and 1 if it has one.
 */
matrix pattern_log_probabilities(matrix cumulative, row_vector a, real step, row_vector tilt, vector variance,
    real least, vector stop_log_odds, data vector stopped) {
  matrix[rows(variance), cols(a)] height
      = exp(stopped * a - (0.5 * (inv(variance) - inv(least))) * square(a) - cumulative);
  matrix[cols(a), cols(tilt)] distance = rep_matrix(a', cols(tilt)) - rep_matrix(least * tilt, cols(a));
  matrix[rows(variance), cols(tilt)] sums = height * exp((-0.5 / least) * square(distance));
  vector[rows(variance)] constant = stopped .* stop_log_odds - 0.5 * log(variance) + log(step / sqrt(2 * pi()));
  return log(sums) - (0.5 * (variance - least)) * square(tilt) + rep_matrix(constant, cols(tilt));
}

/** One polynomial for each row of `at`, from ascending coefficients. It stays flat beyond -1 and 1. */
matrix polynomials(matrix coefficients, matrix at) {
  int n_coefficients = cols(coefficients);
  matrix[rows(at), cols(at)] within = 0.5 * (abs(at + 1) - abs(at - 1));
  matrix[rows(at), cols(at)] value = rep_matrix(coefficients[:, n_coefficients], cols(at));
  for (r in 1:(n_coefficients - 1)) {
    value = fma(value, within, rep_matrix(coefficients[:, n_coefficients - r], cols(at)));
  }
  return value;
}
