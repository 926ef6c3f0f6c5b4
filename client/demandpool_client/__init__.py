"""A client for a demandpool service.

with Client("http://127.0.0.1:8000", key) as client:
    fit = client.fit(client.upload(frame, name="pilot"), covariates=["male"])
    fit.curves(level="population", prices=[0, 0.5, 1])
"""

from demandpool_client.client import Client
from demandpool_client.client import UploadedDataset as Dataset
from demandpool_client.errors import DemandpoolError, UnconvergedError, UnconvergedWarning
from demandpool_client.fit import RemoteFit as Fit

__all__ = ["Client", "Dataset", "DemandpoolError", "Fit", "UnconvergedError", "UnconvergedWarning"]
