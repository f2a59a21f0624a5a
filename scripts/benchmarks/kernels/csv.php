<?php
// Writes rows as text and reads them back, with casts between numbers and strings.
function to_line(array $fields): string {
    $line = "";
    foreach ($fields as $index => $field) {
        $text = (string) $field;
        $line .= ($index > 0 ? "," : "") . (strpos($text, " ") === false ? $text : '"' . str_replace('"', '""', $text) . '"');
    }
    return $line;
}

$header = ["id", "title", "stock", "price"];
$value = 0.0;
for ($id = 0; $id < 200000; $id++) {
    $row = array_combine($header, explode(",", to_line([$id, $id % 2 ? "lamp" : "desk chair", $id % 40, $id % 100 . ".5"])));
    if ($row["stock"] == "0" || trim($row["title"], '"') !== "lamp") continue;
    $value += (int) $row["stock"] * (float) $row["price"];
}
echo $value, "\n";
