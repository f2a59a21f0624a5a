<?php
// Reads, writes and merges nested arrays by dotted paths.
function setting(array $settings, string $path, mixed $default = null): mixed {
    foreach (explode(".", $path) as $key) {
        if (!is_array($settings) || !array_key_exists($key, $settings)) return $default;
        $settings = $settings[$key];
    }
    return $settings;
}
function merged(array $base, array $changes): array {
    foreach ($changes as $key => $value) {
        $base[$key] = is_array($value) && isset($base[$key]) ? merged($base[$key], $value) : $value;
    }
    return $base;
}

$base = ["database" => ["host" => "primary", "pool" => ["least" => 1, "most" => 8]], "cache" => ["seconds" => 60], "debug" => false];
$total = 0;
for ($n = 0; $n < 250000; $n++) {
    $settings = merged($base, ["database" => ["pool" => ["most" => $n % 32]], "debug" => $n % 2 === 0]);
    $total += setting($settings, "database.pool.most") + setting($settings, "cache.size", 3) + (setting($settings, "debug") ? 1 : 0);
}
echo $total, "\n";
