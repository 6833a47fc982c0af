"""The Reddit paper: CSDM and the models that it is compared with."""
