# Writes aids.json, the results of R that tests/test_aids.py compares with. Run it from this folder.
library(FactoMineR)
library(missMDA)
decathlon <- read.csv("data/decathlon.csv", row.names = 1, check.names = FALSE)
air <- read.csv("data/airquality.csv", row.names = 1)
wine <- read.csv("data/wine.csv", row.names = 1, stringsAsFactors = TRUE)
events <- decathlon[1:10]
named <- function(table) list(index = rownames(table), data = unname(as.matrix(table)))

pca <- PCA(decathlon, quanti.sup = 11:12, quali.sup = 13, graph = FALSE)
weighted <- PCA(events, col.w = c(3, 0.5, rep(1, 8)), graph = FALSE)
soil <- catdes(wine, 2, proba = 1)
correlations <- cor(events)
jsonlite::write_json(list(
  source = paste(sapply(c("FactoMineR", "missMDA", "psych"), function(name) paste(name, packageVersion(name))), collapse = ", "),
  first_axis = named(dimdesc(pca, 1)[[1]]$quanti),
  category_cos2 = named(pca$quali.sup$cos2),
  weighted_rows = named(weighted$ind$coord),
  weighted_contributions = named(weighted$var$contrib),
  prcomp_normed = named(prcomp(events, scale. = TRUE)$x[, 1:5]),
  prcomp_variances = prcomp(events)$sdev^2,
  kmo = psych::KMO(correlations)$MSA,
  kmo_by_variable = unname(psych::KMO(correlations)$MSAi),
  bartlett = psych::cortest.bartlett(correlations, nrow(events)),
  soil_means = named(soil$quanti$Reference[, c("Mean in category", "Overall mean", "v.test", "p.value")]),
  soil_shares = named(soil$category$Reference[, c("Mod/Cla", "Global", "v.test", "p.value")]),
  imputed = named(imputePCA(air, ncp = 2, threshold = 1e-14, maxiter = 5000)$completeObs)
), "aids.json", digits = 12, auto_unbox = TRUE)
