# Writes factors.json: Rscript factors.R, from this folder, with psych, GPArotation, FactoMineR, ca and jsonlite.
suppressMessages({library(psych); library(GPArotation); library(FactoMineR); library(jsonlite)})
table <- function(name) read.csv(file.path("data", name), row.names = 1, stringsAsFactors = TRUE)
plain <- function(x) unname(unclass(as.matrix(x)))[, , drop = FALSE]
bfi <- table("bfi.csv")
gappy <- bfi[, 1:10]
for (column in 1:10) gappy[seq(column, 600, by = 17), column] <- NA
indices <- function(f) list(chi2 = f$STATISTIC, df = f$dof, p_value = f$PVAL, rmsea = f$RMSEA[[1]], tli = f$TLI, bic = f$BIC)
unrotated <- unclass(fa(bfi, 5, fm = "ml", rotate = "none")$loadings)
turned <- oblimin(unrotated, normalize = TRUE, eps = 1e-8, maxit = 5000)
scores <- function(method) plain(factor.scores(bfi, turned$loadings, turned$Phi, method = method)$scores[1:20, ])
components <- prcomp(table("usarrests.csv"), scale. = TRUE)
varimax <- stats::varimax(components$rotation[, 1:2] %*% diag(components$sdev[1:2]), eps = 1e-14)

children <- table("children.csv")
ca <- CA(children, ncp = 3, row.sup = 13:14, col.sup = 5, graph = FALSE)
poison <- table("poison.csv")
poison$Age <- seq_len(55) %% 7 + as.integer(poison$Fever)
poison$Nausea[c(3, 9, 20, 31)] <- NA
mca <- MCA(poison, ncp = 3, ind.sup = 53:55, quali.sup = 10:11, quanti.sup = 12, graph = FALSE)
wine <- table("wine.csv")
famd <- FAMD(wine, ncp = 3, ind.sup = c(3, 8), sup.var = c(1, 30, 31), graph = FALSE)
adjusted <- ca::mjca(table("poison.csv"), lambda = "adjusted")

write_json(digits = NA, auto_unbox = TRUE, path = "factors.json", list(
  polychoric = plain(polychoric(bfi[, 1:10], correct = 0, global = FALSE, smooth = FALSE)$rho),
  pairwise = plain(fa(gappy, 2, rotate = "none")$loadings),
  spearman = plain(cor(bfi, method = "spearman")),
  fit = list(ml = indices(fa(bfi, 5, fm = "ml", rotate = "none")), minres = indices(fa(bfi, 5, rotate = "none"))),
  pattern = plain(turned$loadings), phi = plain(turned$Phi),
  rotations = list(
    quartimax = plain(quartimax(unrotated, normalize = TRUE, eps = 1e-8, maxit = 5000)$loadings),
    oblimin = plain(oblimin(unrotated, eps = 1e-8, maxit = 5000)$loadings),
    varimax = plain(Varimax(unrotated, eps = 1e-8, maxit = 5000)$loadings)
  ),
  scores = list(regression = scores("Thurstone"), bartlett = scores("Bartlett")),
  alpha = unlist(alpha(bfi[, 6:10], keys = c("C4", "C5"))$total[1:2], use.names = FALSE),
  rotated_components = plain(scale(components$x[, 1:2]) %*% varimax$rotmat),
  ca = list(
    row_coordinates = plain(ca$row$coord),
    supplementary_row_coordinates = plain(ca$row.sup$coord), supplementary_row_cos2 = plain(ca$row.sup$cos2),
    supplementary_column_coordinates = plain(ca$col.sup$coord), supplementary_column_cos2 = plain(ca$col.sup$cos2)
  ),
  mca = list(
    row_coordinates = plain(mca$ind$coord), variable_links = plain(mca$var$eta2),
    category_cos2 = plain(mca$var$cos2[-(1:3), ]), category_v_test = plain(mca$var$v.test[-(1:3), ]),
    supplementary_row_coordinates = plain(mca$ind.sup$coord), supplementary_row_cos2 = plain(mca$ind.sup$cos2),
    supplementary_category_coordinates = plain(mca$quali.sup$coord), supplementary_category_cos2 = plain(mca$quali.sup$cos2),
    supplementary_category_v_test = plain(mca$quali.sup$v.test), supplementary_eta2 = plain(mca$quali.sup$eta2),
    supplementary_column_correlations = plain(mca$quanti.sup$coord)
  ),
  famd = list(
    row_coordinates = plain(famd$ind$coord), 
    category_v_test = plain(famd$quali.var$v.test), column_contributions = plain(famd$quanti.var$contrib),
    supplementary_row_coordinates = plain(famd$ind.sup$coord), supplementary_row_cos2 = plain(famd$ind.sup$cos2),
    supplementary_category_coordinates = plain(famd$quali.sup$coord),
    supplementary_column_correlations = plain(famd$quanti.sup$coord)
  ),
  # With supplementary rows, FactoMineR gives these as NA or sums above 1, so they come from the plain table.
  famd_category_cos2 = plain(FAMD(wine, ncp = 3, graph = FALSE)$quali.var$cos2),
  greenacre = 100 * adjusted$inertia.e, adjusted_inertias = adjusted$sv^2
))
