"""What every layer shares: errors, ids, time, checked text, paging and limits."""
