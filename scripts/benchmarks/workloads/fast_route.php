<?php
require 'FastRoute/autoload.php';

$router = FastRoute\simpleDispatcher(function (FastRoute\RouteCollector $routes): void {
    for ($shop = 0; $shop < 150; $shop++) {
        $routes->addRoute(['GET', 'PUT'], "/shop$shop/{id:\d+}[/{tab}]", $shop);
    }
});
for ($shop = 0; $shop < 200; $shop++) {
    echo json_encode($router->dispatch($shop % 5 ? 'GET' : 'POST', "/shop$shop/7/stock")), "\n";
}
