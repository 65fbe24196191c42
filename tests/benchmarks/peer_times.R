# Seconds per series for one function of the forecast package, with default settings.
suppressMessages({library(forecast); library(jsonlite)})
job <- fromJSON(file("stdin"), simplifyDataFrame = FALSE)
run <- function(case) {
  forecast(get(job$tool)(ts(case$values, frequency = case$season)), h = case$horizon)
}
invisible(run(job$cases[[1]]))
seconds <- system.time(for (case in job$cases) run(case))[["elapsed"]]
cat(toJSON(list(seconds = seconds), auto_unbox = TRUE), "\n")
