# Debian, since scikit-learn and hmmlearn have no wheels for Alpine on aarch64. The base exists for amd64 and aarch64.
FROM python:3.13-slim-bookworm

COPY . /source
# The image has no compiler, so pip must take the newest release that has a wheel.
RUN pip install --no-cache-dir --root-user-action=ignore --only-binary=:all: /source && rm -r /source
COPY container/health_check.py /health_check.py

ENV KETTLEON_CONFIG=/config/kettleon.yaml KETTLEON_HOST=0.0.0.0 PYTHONUNBUFFERED=1
WORKDIR /config
EXPOSE 8099
# Home Assistant shows the page only after the first pass, so it is asked often. Converting a database comes before that.
HEALTHCHECK --interval=15s --timeout=15s --retries=8 --start-period=15m CMD ["python", "-I", "/health_check.py"]
ENTRYPOINT ["kettleon"]
CMD ["run"]
