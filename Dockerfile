# Debian, since scikit-learn and hmmlearn have no wheels for Alpine on aarch64. The base exists for amd64 and aarch64.
FROM python:3.13-slim-bookworm

COPY . /source
RUN pip install --no-cache-dir --root-user-action=ignore /source && rm -r /source
COPY container/start.py /start.py

# For Home Assistant's Supervisor, which sets the version when it builds the app.
ARG BUILD_VERSION=dev
LABEL io.hass.version="${BUILD_VERSION}" io.hass.type="app" io.hass.arch="aarch64|amd64"

ENV KETTLEON_CONFIG=/config/kettleon.yaml PYTHONUNBUFFERED=1
WORKDIR /config
EXPOSE 8099
ENTRYPOINT ["python", "/start.py"]
CMD ["run"]
