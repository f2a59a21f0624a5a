<?php
require 'Symfony/Component/Yaml/autoload.php';

for ($round = 0; $round < 200; $round++) {
    $data = ['id' => $round, 'tags' => ["a: $round", null, $round / 8], 'text' => "two\nlines"];
    $text = Symfony\Component\Yaml\Yaml::dump($data, $round % 4);
    echo $text, json_encode(Symfony\Component\Yaml\Yaml::parse($text)), "\n";
}
