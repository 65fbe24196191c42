# The line and the 80% range of ets, with default settings.
suppressMessages({library(forecast); library(jsonlite)})
job <- fromJSON(file("stdin"), simplifyDataFrame = FALSE)
run <- function(case) {
  values <- ts(case$values, frequency = case$season)
  if (anyNA(values)) values <- na.interp(values)
  found <- forecast(suppressWarnings(ets(values)), h = case$horizon, level = 80)
  lapply(list(found$mean, found$lower, found$upper), as.numeric)
}
cat(toJSON(list(forecasts = lapply(job$cases, run)), digits = 6), "\n")
