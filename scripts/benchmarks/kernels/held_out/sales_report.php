<?php
// Groups rows of associative arrays by two keys, and keeps totals in nested arrays.
function make_rows(int $count): array {
    $regions = ["north", "south", "east", "west"];
    $rows = [];
    for ($id = 0, $seed = 7; $id < $count; $id++) {
        $seed = $seed * 48271 % 2147483647;
        $rows[] = ["region" => $regions[$seed % 4], "product" => "sku-" . $seed % 50, "units" => 1 + $seed % 9,
                   "price" => ($seed % 1000) / 8 + 0.5, "refunded" => $seed % 13 === 0];
    }
    return $rows;
}
function net_value(array $row): float {
    return $row["refunded"] ? 0.0 : $row["units"] * $row["price"];
}
function summarize(array $rows): array {
    $report = [];
    foreach ($rows as $row) {
        ["region" => $region, "product" => $product] = $row;
        if (!isset($report[$region][$product])) $report[$region][$product] = ["orders" => 0, "value" => 0.0, "largest" => 0];
        $report[$region][$product]["orders"]++;
        $report[$region][$product]["value"] += net_value($row);
        if ($row["units"] > $report[$region][$product]["largest"]) $report[$region][$product]["largest"] = $row["units"];
    }
    return $report;
}

$rows = make_rows(5000);
$total = 0.0;
for ($round = 0; $round < 200; $round++) {
    foreach (summarize($rows) as $products) {
        foreach ($products as $figures) $total += $figures["value"] / $figures["orders"];
    }
}
printf("%.2f\n", $total);
