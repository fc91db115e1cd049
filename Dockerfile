FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/agentia \
    && /opt/agentia/bin/pip install --no-cache-dir --constraint requirements.lock .

FROM python:3.11-slim
RUN useradd --system --uid 10001 --home-dir /data agentia \
    && install -d -o agentia -m 700 /data
COPY --from=build /opt/agentia /opt/agentia
ENV PATH=/opt/agentia/bin:$PATH AGENTIA_DATA_DIR=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --start-period=2m \
    CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["agentia"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
