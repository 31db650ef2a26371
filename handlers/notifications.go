package handlers

import "assent/internal/service"

func notificationRoutes(*service.Service) []Route { return nil }
