name: Skillmoat
description: Gate a project's Agent Skills, and comment on a pull request with what its lock changes let them do.
branding:
  icon: shield
  color: blue

inputs:
  working-directory:
    description: The folder that holds skills-lock.json.
    default: .
  comment:
    description: Set it to false to report only in the job's summary.
    default: 'true'
  token:
    description: The token to comment with. It needs write access to pull requests.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    # Skillmoat comes from the action's own commit, never from the pull request's packages.
    - name: Build Skillmoat
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        if [ ! -f dist/action.cjs ]; then
          npm ci --include=dev --ignore-scripts --no-audit --no-fund
          node scripts/build.mjs node
        fi
    - name: Gate the skills
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: node "$GITHUB_ACTION_PATH/dist/action.cjs"
