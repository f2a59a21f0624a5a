<?php
// Makes short-lived associative arrays, passes them through functions, and takes them apart.
function user(int $id): array {
    return ["id" => $id, "name" => "user" . $id, "roles" => ["reader", $id % 3 ? "writer" : "admin"], "active" => $id % 5 !== 0];
}
function with_defaults(array $options): array {
    return $options + ["limit" => 10, "order" => "name"];
}
function describe(array $user): array {
    $user["label"] = "{$user["name"]} ({$user["roles"][1]})";
    return [$user["id"], $user["label"]];
}

$total = 0;
for ($id = 0; $id < 700000; $id++) {
    $user = user($id);
    if (!$user["active"] || empty($user["roles"])) continue;
    [$number, $label] = describe($user);
    $total += $number % 7 + strlen($label) + with_defaults(["limit" => $id % 4])["limit"];
}
echo $total, "\n";
