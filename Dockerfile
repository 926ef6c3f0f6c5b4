FROM python:3.12-slim

ENV DEMANDPOOL_CACHE_DIR=/opt/demandpool PYTHONUNBUFFERED=1
COPY . /src
# The models are compiled now, so that a worker starts at once and needs no network.
RUN pip install --no-cache-dir --constraint /src/constraints.txt /src \
    && demandpool setup \
    && rm -rf /src /opt/demandpool/downloads \
    && useradd --create-home demandpool

USER demandpool
WORKDIR /home/demandpool
EXPOSE 8000
CMD ["demandpool", "api", "--host", "0.0.0.0"]
