      # The runner's own Python is closed to pip.
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install the libraries
        run: python3 -I -m pip install -r .grader/requirements.txt
