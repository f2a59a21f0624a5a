<?php
require 'Symfony/Component/ExpressionLanguage/autoload.php';

$language = new Symfony\Component\ExpressionLanguage\ExpressionLanguage();
for ($round = 1; $round < 200; $round++) {
    $expression = "(n * $round % 7 in 1..3) ? n / $round : (n | $round) ** 2";
    echo $language->evaluate($expression, ['n' => 12]), ' ', $language->compile($expression, ['n']), "\n";
}
