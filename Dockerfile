FROM python:3.14-slim AS build
COPY requirements.lock /
RUN python -m venv /opt/ciub && /opt/ciub/bin/pip install --no-cache-dir --require-hashes -r /requirements.lock
COPY . /source
RUN /opt/ciub/bin/pip install --no-cache-dir --no-deps /source

FROM python:3.14-slim
COPY --from=build /opt/ciub /opt/ciub
RUN useradd --uid 10001 --user-group --home-dir /data ciub && install -d -o ciub -g ciub /data
USER 10001:10001
# Without CIUB_DATABASE_URL, the SQLite file is /data/ciub.db: mount a volume there.
WORKDIR /data
ENV PATH=/opt/ciub/bin:$PATH CIUB_HOST=0.0.0.0
EXPOSE 8000
ENTRYPOINT ["ciub"]
CMD ["serve"]
