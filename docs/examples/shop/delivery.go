package main

func delivery(order int) int {
	return 5
}
