// Shop prints what delivery costs for an order of so many euros. It is the project of Assent's tutorial.
package main

import (
	"fmt"
	"log"
	"os"
	"strconv"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("Usage: shop EUROS")
	}
	order, err := strconv.Atoi(os.Args[1])
	if err != nil || order < 0 {
		log.Fatalf("Give the order in whole euros, such as 50, and not %q.", os.Args[1])
	}
	fmt.Printf("Delivery costs %d euros.\n", delivery(order))
}
