"""The larger widgets of the Overview, Drivers, What-if and Actions pages."""
