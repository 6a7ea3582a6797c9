-- What an application was seen to do with the driver, as JSON. It is NULL for a kernel's result.
ALTER TABLE details ADD COLUMN activity TEXT;
