<?php
require 'Twig/autoload.php';

$twig = new Twig\Environment(new Twig\Loader\ArrayLoader([
    'row' => '{% for n in items %}{{ loop.index }}:{{ (n * rate)|round(2) }}{{ n is odd ? "<"|e : "" }} {% endfor %}',
]));
for ($round = 0; $round < 40; $round++) {
    echo $twig->render('row', ['items' => range($round, $round + 9), 'rate' => 1.07]), "\n";
    echo $twig->createTemplate("{{ ($round ** 2) // 3 ~ 'x'|upper }}")->render(), "\n";
}
