<?php
require 'PhpMyAdmin/SqlParser/autoload.php';

for ($round = 0; $round < 40; $round++) {
    echo PhpMyAdmin\SqlParser\Utils\Formatter::format(
        "SELECT a, SUM(b * $round.5) FROM t JOIN u USING (id) WHERE c IN ('x', 0x1F) GROUP BY a LIMIT $round",
        ['type' => 'text']
    ), "\n";
}
