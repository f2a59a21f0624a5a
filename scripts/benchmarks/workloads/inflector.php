<?php
require 'Doctrine/Inflector/autoload.php';

$inflector = Doctrine\Inflector\InflectorFactory::create()->build();
for ($round = 0; $round < 40; $round++) {
    foreach (['mouse', 'city', 'knife', 'analysis', 'child', 'status', 'quiz'] as $word) {
        echo $inflector->pluralize(str_repeat('x', $round) . $word), ' ', $inflector->tableize("Big{$word}Café"), "\n";
    }
}
