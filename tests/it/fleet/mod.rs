mod access;
mod chaos;
mod lockups;
mod uploads;
mod webhook;
