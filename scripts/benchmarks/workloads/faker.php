<?php
require 'Faker/autoload.php';

$faker = Faker\Factory::create();
$faker->seed(1);
for ($round = 0; $round < 150; $round++) {
    echo $faker->name(), ', ', $faker->iban('DE'), ', ', $faker->ean13(), ', ', $faker->randomFloat(), ', ', $faker->sentence(), "\n";
}
