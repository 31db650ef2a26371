title: Warn me about overdue repairs
intent: When a report recommends a repair and nothing has happened a month later, I want to know.
