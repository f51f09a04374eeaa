def add_subscribers(connection, numbers):
    """Into the table `lines`, whose column `faults` is blank."""
    connection.execute(
        "CREATE TABLE IF NOT EXISTS lines "
        "(id int PRIMARY KEY, plan text, fee float, faults float, churn text)"
    )
    rows = (
        f"({n}, '{('Basic', 'Family')[n % 2]}', {150.5 + n * 37 % 41}, NULL, "
        f"'{'No' if n % 3 else 'Yes'}')"
        for n in numbers
    )
    connection.execute(f"INSERT INTO lines VALUES {', '.join(rows)}")
